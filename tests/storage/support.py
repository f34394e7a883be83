"""Editing a model file as someone who knows the format would."""

import hashlib
import json


def write_signed(path, document):
    """Write `document` with the checksum that its model now needs."""
    body = json.dumps(document["model"], sort_keys=True, separators=(",", ":"))
    path.write_text(json.dumps(document | {"sha256": hashlib.sha256(body.encode()).hexdigest()}))


def saved(fit, path):
    fit.save(path)
    return json.loads(path.read_text())
