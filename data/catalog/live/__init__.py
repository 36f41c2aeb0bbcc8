"""Real shops, searched through Shopify's catalog for agents. Nothing that it returns is stored in the catalog."""
