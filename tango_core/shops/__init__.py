"""The shops in the data folder: opening, importing, copying, backing up."""
