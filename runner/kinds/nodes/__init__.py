"""The node kinds. Each one's behaviour is the file of the same name in `runner/engine/nodes/`."""

from runner.kinds.node import Node
from runner.kinds.nodes.agent import Agent
from runner.kinds.nodes.approval import Approval
from runner.kinds.nodes.fetch import Fetch
from runner.kinds.nodes.grader import Grader
from runner.kinds.nodes.guard import Guard
from runner.kinds.nodes.input import Input
from runner.kinds.nodes.join import Join
from runner.kinds.nodes.map import Map
from runner.kinds.nodes.memory import Memory
from runner.kinds.nodes.output import Output
from runner.kinds.nodes.planner import Planner
from runner.kinds.nodes.python import Python
from runner.kinds.nodes.rank import Rank
from runner.kinds.nodes.router import Router
from runner.kinds.nodes.supervisor import Supervisor
from runner.kinds.nodes.switch import Switch
from runner.kinds.nodes.workflow import Mount

_ALL: tuple[type[Node], ...] = (
    Input,
    Fetch,
    Rank,
    Agent,
    Router,
    Switch,
    Grader,
    Approval,
    Guard,
    Memory,
    Supervisor,
    Map,
    Planner,
    Join,
    Mount,
    Python,
    Output,
)
KINDS = {kind.type: kind for kind in _ALL}
