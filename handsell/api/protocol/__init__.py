"""What every endpoint shares: who asks, how often, and the shape of requests and errors."""
