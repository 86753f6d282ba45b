"""From a request to a reply: the one door to the network."""
