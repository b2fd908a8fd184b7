"""Results as JUnit XML, which CI pages show: a test for each table."""

from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from sqlobod.names import printable
from sqlobod.report.check import CheckResult
from sqlobod.report.terminal import result_lines

if TYPE_CHECKING:
    from sqlobod.report.many import Results

FAILING = ("failed", "no rows", "flagged")


def junit(results: "Results", top: int) -> str:
    suite = Element("testsuite", name=printable(results.title))

    def case(table: str) -> Element:
        return SubElement(suite, "testcase", classname="sqlobod", name=printable(table))

    for line in results.lines:
        result, test = results[line["table"]], case(line["table"])
        told = SubElement(test, "failure" if line["status"] in FAILING else "system-out")
        told.text = "\n".join(
            map(printable, (*result_lines(result.outcome, top), "", *result.notices))
        )
        if line["status"] in FAILING:
            verdict = result.verdict if isinstance(result, CheckResult) else line["worst"]
            told.set("message", printable(verdict))
    for table, error in results.errors.items():
        SubElement(case(table), "error", message=printable(error))
    for table in results.empty:
        SubElement(case(table), "skipped", message="It has no rows.")

    tags = {"tests": "", "failures": "/failure", "errors": "/error", "skipped": "/skipped"}
    counts = {name: str(len(suite.findall(f"testcase{tag}"))) for name, tag in tags.items()}
    suite.attrib.update(counts)
    suites = Element("testsuites", {"name": "sqlobod", **counts})
    suites.append(suite)
    indent(suites)
    # Character references keep it right, whatever the encoding of the stream that it goes to.
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(suites, "us-ascii").decode()}'
