"""An adventure's figures, read from the data files and laid out for compiled rules."""
