"""Discord: cogs, embeds, buttons, reactions and the schedule."""
