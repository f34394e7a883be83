"""The one validation boundary: users' data in, checked numbers and factors out."""
