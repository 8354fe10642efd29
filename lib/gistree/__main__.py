import sys

from gistree.cli import main

sys.exit(main())
