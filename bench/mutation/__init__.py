"""Plants bugs, to find out which guards would catch them."""
