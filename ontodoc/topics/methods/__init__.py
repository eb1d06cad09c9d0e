"""What the topic methods are made of: clustering, term matrices to factor, and transformer encoders."""
