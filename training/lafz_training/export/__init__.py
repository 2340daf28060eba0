"""Write trained networks and word tables into a bundle."""
