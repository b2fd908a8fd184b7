"""Many tables in one job: which there are, how they refer to each other, and their config file."""
