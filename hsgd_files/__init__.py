"""The one way to write a file that a user named.

Name the target before the work and write it afterwards, so that a bad path costs no computation:

    page = OutputFile("report.html")  # raises OutputError now, if it cannot be written
    ...
    page.write(html)
"""

from hsgd_files.output import FigureFile, OutputError, OutputFile

__all__ = ["FigureFile", "OutputError", "OutputFile"]
