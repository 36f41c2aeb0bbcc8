"""Turns product files and shops' replies into products. Each format gives listings, and one builder checks them."""
