"""The providers' batch APIs, through their own SDKs. Only a daemon that has a batch imports these."""
