"""Names for new climbs. The same holds always get the same name."""

from boards.climb import Climb
from boards.rules import fingerprint

_FIRST = """
Amber Ancient Bitter Blind Borrowed Brave Brittle Broken Calm Chalky Cold Copper Crooked Curious
Distant Dusty Early Electric Empty Fickle Flying Foggy Gentle Gilded Granite Hidden Hollow Honest
Hungry Idle Iron Last Late Lazy Little Lonely Loose Lucky Midnight Nervous Northern Paper Patient
Polite Quiet Restless Rusty Salty Second Secret Silent Silver Sleepy Slow Sly Stolen Stubborn
Sudden Sunday Tangled Tilted Velvet Wandering Wild
""".split()  # noqa: SIM905
_SECOND = """
Anchor Anvil Badger Barnacle Bargain Beacon Biscuit Cactus Comet Compass Crane Detour Drizzle Echo
Ember Engine Errand Falcon Ferret Fossil Gambit Gecko Glacier Harbour Heron Hinge Ibex Kettle Kite
Ladder Lantern Lever Lichen Magpie Marmot Meteor Mirage Moth Needle Nettle Orbit Otter Parade
Pebble Pendulum Pickle Pilgrim Promise Puzzle Raven Riddle Rumour Shortcut Signal Sparrow Spindle
Tango Thistle Thunder Tide Walnut Waltz Whisper Zigzag
""".split()  # noqa: SIM905


def name_for(climb: Climb) -> str:
    rest, first = divmod(fingerprint(climb), len(_FIRST))
    return f"{_FIRST[first]} {_SECOND[rest % len(_SECOND)]}"
