"""The planner: how many starts, hands, finishes and feet a climb should have.

Choosing the counts first is what keeps a low temperature from shrinking a climb.
"""

from dataclasses import dataclass

from torch import Tensor, nn

from boards.rules import MOST_ENDS, MOST_FEET, MOST_HANDS
from inference.networks.holds import Network, NetworkConfig
from inference.networks.setting import Brief, BriefEmbedding

FEWEST = (1, 0, 1, 0)  # by role
CHOICES = (MOST_ENDS, MOST_HANDS + 1, MOST_ENDS, MOST_FEET + 1)


@dataclass(frozen=True)
class PlannerConfig(NetworkConfig):
    width: int = 64


class PlannerNetwork(Network):
    config: PlannerConfig
    config_type = PlannerConfig

    def __init__(self, config: PlannerConfig) -> None:
        super().__init__(config)
        starts, hands, finishes, feet = CHOICES
        self.brief = BriefEmbedding(len(config.holds), config.width)
        self.ends_and_hands = nn.Linear(config.width, starts * hands * finishes)
        self.ends_and_feet = nn.Linear(config.width, starts * finishes * feet)
        self.hands_and_feet = nn.Linear(config.width, hands * feet)

    def forward(self, brief: Brief) -> Tensor:
        """(batch, plans): a logit for each combination of counts, in the order of CHOICES."""
        starts, hands, finishes, feet = CHOICES
        hidden = self.brief(brief, self.vocabulary).relu()
        logits: Tensor = (
            self.ends_and_hands(hidden).view(-1, starts, hands, finishes, 1)
            + self.ends_and_feet(hidden).view(-1, starts, 1, finishes, feet)
            + self.hands_and_feet(hidden).view(-1, 1, hands, 1, feet)
        )
        return logits.flatten(1)
