"""Networks, samplers and weights."""
