"""The networks, the devices that they run on, and the one weights format."""
