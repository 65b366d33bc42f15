"""One file per network, shared by training and inference."""
