"""The cart, orders, payments and why readers buy."""
