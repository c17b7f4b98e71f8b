"""From a policy and a guided search's settings to the record that compiled code reads."""

from meeplegym.agents.heuristic import Heuristic
from meeplegym.agents.learned.files import Policy
from meeplegym.agents.learned.packing import compiled_net
from meeplegym.agents.search.inquiry import Guide, give_types
from meeplegym.agents.search.many import compiled_searches
from meeplegym.agents.search.options import Budget, Guidance
from meeplegym.agents.search.settings import search_settings
from meeplegym.envs.runtime.model import Model


def guide_for(model: Model, policy: Policy, guidance: Guidance, budget: Budget, sampled: bool = False) -> Guide:
    valued = guidance.value and policy.value_of in ("outcome", "shaped")
    mix = guidance.mix if valued else 1.0
    depth = 0 if mix == 0 else Heuristic.playout_depth if guidance.depth is None else guidance.depth
    settings = search_settings(model, budget, guidance.playout == "heuristic", depth, guidance.exploration)
    net, floats = (None, model.observation_layout.size) if policy.own else compiled_net(policy.shape, policy.tensors)
    mirrored = model.num_players == 2 and not model.loaded.game.keeps_secrets and mix == 0
    guide = Guide(
        settings=settings,
        compiled=net is not None,
        floats=floats,
        typing=compiled_searches()[give_types].address,
        valued=valued,
        shaped=policy.value_of == "shaped",
        shared=model.cooperative or mirrored,
        plays_out=guidance.playout == "policy",
        sampled=sampled,
        mix=mix,
        blend=guidance.blend,
        trust=guidance.trust,
        breadth=guidance.breadth,
        reach=guidance.reach,
    )
    if net is not None:
        guide.net = net
    vars(guide)["owner"] = settings, net  # the copies point into memory that they own
    return guide
