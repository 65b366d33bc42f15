"""One cog per feature. Each reads options, calls a service and formats the reply."""
