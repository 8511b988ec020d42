"""Prints the tools' output schemas, from which `npm run types` makes the views' types."""

import json

from tango_desktop.server.schemas import output_schema
from tango_desktop.server.toolsets import tools_in

replies = {tool.name: output_schema(tool.reply) for tool in tools_in(["reports", "planning"])}
print(json.dumps({"title": "Replies", "type": "object", "properties": replies, "required": list(replies)}))
