"""The node kinds. Each one's behaviour is the file of the same name in `runner/engine/nodes/`."""

from runner.kinds.node import Node
from runner.kinds.nodes.agent import Agent
from runner.kinds.nodes.fetch import Fetch
from runner.kinds.nodes.input import Input
from runner.kinds.nodes.join import Join
from runner.kinds.nodes.map import Map
from runner.kinds.nodes.output import Output

KINDS: dict[str, type[Node]] = {kind.type: kind for kind in (Input, Fetch, Agent, Map, Join, Output)}
