"""Running the notebooks and handing files from one to the next."""
