"""BigQuery's REST API inside this process, with ZetaSQL behind it. It opens no socket."""

import json
import re
import threading
from email import message_from_bytes
from urllib.parse import urlparse

import requests
from zeta import Refused, Zeta

PROJECT, DATASET = "stand-in", "suite"
MAX_QUERY, MAX_VIEW = 1_024_000, 256_000
BYTES_A_CELL = 8


class Service(requests.adapters.BaseAdapter):
    """Mount it on a session. `jobs` holds each job as the API shows it."""

    def __init__(self):
        super().__init__()
        self.zeta, self.jobs, self._rows = Zeta(PROJECT, DATASET), {}, {}
        self._lock = threading.Lock()

    def send(self, request, **options):
        response = requests.Response()
        response.request, response.status_code = request, 200
        try:
            with self._lock:
                answer = self._answer(request, urlparse(request.url).path.split("/"))
        except Refused as error:
            response.status_code = 404 if "not found" in str(error).lower() else 400
            answer = {"error": {"message": str(error), "errors": [{"reason": "invalidQuery"}]}}
        response._content = json.dumps(answer).encode()
        return response

    def close(self):
        pass

    def _answer(self, request, path):
        if "upload" in path:
            head = b"Content-Type: " + request.headers["content-type"] + b"\n\n"
            job, lines = message_from_bytes(head + request.body).get_payload()
            return self._load(json.loads(job.get_payload()), lines.get_payload(decode=True))
        if path[-1] == "jobs":
            return self._query(json.loads(request.body))
        if path[-1] == "cancel":
            job = self.jobs[path[-2]]
            if job["status"]["state"] == "RUNNING":
                job["status"] = _failed("stopped", "Job execution was cancelled")
            return {"job": job}
        job = self.jobs[path[-1]]
        if path[-2] == "jobs":
            return job
        rows = self._rows.get(path[-1], [])
        return {
            "jobReference": job["jobReference"],
            "jobComplete": job["status"]["state"] == "DONE",
            "schema": job["statistics"]["query"].get("schema", {}),
            "totalRows": len(rows),
            "rows": [{"f": [{"v": value} for value in row]} for row in rows],
        }

    def _load(self, job, lines):
        table = job["configuration"]["load"]["destinationTable"]["tableId"]
        self.zeta.load(table, map(json.loads, lines.splitlines()))
        self.jobs[job["jobReference"]["jobId"]] = job = job | {"status": {"state": "DONE"}}
        return job

    def _query(self, job):
        config, name = job["configuration"], job["jobReference"]["jobId"]
        sql, facts = config["query"]["query"], {}
        limit = MAX_VIEW if re.match(r"CREATE (OR REPLACE )?VIEW", sql) else MAX_QUERY
        if len(sql) > limit:
            raise Refused("The query is too large.")
        job |= {"status": {"state": "DONE"}, "statistics": {"query": facts}}
        read = self.zeta.tables_in(sql)
        size = BYTES_A_CELL * sum(map(self.zeta.cells, read))
        facts["totalBytesProcessed"] = facts["totalBytesBilled"] = size
        facts["referencedTables"] = [
            {"projectId": PROJECT, "datasetId": DATASET, "tableId": table} for table in read
        ]
        if config.get("dryRun"):
            facts["schema"] = {"fields": self.zeta.fields(sql)}
            return job
        if size > int(config["query"].get("maximumBytesBilled", size)):
            job["status"] = _failed(
                "bytesBilledLimitExceeded", "Query exceeded limit for bytes billed"
            )
        elif "/* endless */" in sql:
            job["status"] = {"state": "RUNNING"}
        else:
            fields, self._rows[name] = self.zeta.run(sql)
            facts["schema"] = {"fields": fields}
        self.jobs[name] = job
        return job


def _failed(reason, message):
    error = {"reason": reason, "message": message}
    return {"state": "DONE", "errorResult": error, "errors": [error]}
