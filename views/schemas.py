"""Prints the tools' output schemas, from which `npm run types` makes the views' types."""

import json

from tango_desktop.server.schemas import output_schema
from tango_desktop.server.toolsets import tools_in
from tango_desktop.server.view_tools import view_tools_for

tools = {tool.name: tool for tool in tools_in(["reports", "planning"])}
replies = {name: output_schema(tool.reply) for name, tool in (tools | view_tools_for(tools)).items()}
print(json.dumps({"title": "Replies", "type": "object", "properties": replies, "required": list(replies)}))
