"""Settings, money, storage and the catalog."""
