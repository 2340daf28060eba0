"""Fill-mask: a masked model offers whole words for one gap."""
