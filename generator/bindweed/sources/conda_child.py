"""The part of a conda download that uses py-rattler: a JSON request in, a JSON answer out.

It is a process of its own, ended by `os._exit`, since py-rattler can crash at interpreter exit.
"""

import asyncio
import json
import os
import sys
from pathlib import Path
from typing import Any

import rattler
from rattler.package_streaming import download_and_extract


async def _serve(request: dict[str, Any]) -> dict[str, Any]:
    name, channels = request["name"], [request["channel"]]
    client = rattler.Client.default_client()
    gateway = rattler.Gateway(cache_dir=request["index_cache"], client=client)
    spec = rattler.MatchSpec(f"{name} * {request['build']}")
    found = await gateway.query(channels, [request["platform"]], [spec], recursive=False)
    records = [record for group in found for record in group]
    answer: dict[str, Any] = {"versions": [str(record.version) for record in records]}
    if request["scratch"] is None:
        return answer

    version = rattler.Version(request["version"])
    checksums = [_checksum(record) for record in records if record.version == version]
    answer |= {"checksums": checksums, "unpacked": None}
    pinned = request["sha256"]
    if not checksums or (pinned and pinned not in checksums):
        return answer

    # The checksum chooses the build, so a later rebuild of the same version changes nothing.
    wanted = f"{name} =={version} {request['build']}" + (f"[sha256={pinned}]" if pinned else "")
    solution = await rattler.solve(
        channels,
        [wanted],
        gateway=gateway,
        platforms=[request["platform"], "noarch"],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    for record in solution:
        folder = Path(request["scratch"], record.name.normalized)
        actual, _ = await download_and_extract(client, record.url, folder)
        if actual.hex() != _checksum(record):
            raise ValueError(
                f"wrong checksum for {record.file_name}: "
                f"expected {_checksum(record)}, got {actual.hex()}"
            )
        if record.name.normalized == name.lower():
            answer["unpacked"] = actual.hex()
    return answer


def _checksum(record: rattler.RepoDataRecord) -> str:
    return (record.sha256 or b"").hex()


if __name__ == "__main__":
    try:
        print(json.dumps(asyncio.run(_serve(json.loads(sys.argv[1])))), flush=True)
    except BaseException as error:
        print(" ".join(str(error).split()) or type(error).__name__, file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)
