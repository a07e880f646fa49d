"""Sorts errors by number. MySQL's SQLSTATEs are too coarse: 42000 is both bad syntax and a missing privilege."""

import pymysql

from assay_executor.engine import ActionFailed, too_slow
from assay_proto.v1 import result_pb2 as kinds
from assay_proto.v1.limits_pb2 import Limits

_TIMEOUTS = (1969, 3024)  # MariaDB's and MySQL's
_NO_SUCH_TABLE = 1146
_NUMBERS = {
    kinds.FAILURE_KIND_SYNTAX: "1055 1056 1064 1065 1111 1140 1149 1221 1222 1235 1248 1250 1318 1582 1583",
    kinds.FAILURE_KIND_IDENTIFIER: "1046 1049 1051 1052 1054 1060 1066 1109 1146 1176 1193 1305 1356 1630",
    kinds.FAILURE_KIND_TYPE: "1210 1241 1242 1253 1264 1267 1270 1271 1292 1366 1525 1690 3141 3143 3146 4078 4079",
    kinds.FAILURE_KIND_TOO_BIG: "1037 1038 1041 1104 1114 1116 1117 1153 1436 1473 3170 3636",
    kinds.FAILURE_KIND_PERMISSION: "1044 1142 1143 1227 1345 1370",
    kinds.FAILURE_KIND_READ_ONLY: "1290 1792 1836",
    kinds.FAILURE_KIND_UNREACHABLE: "1053 2002 2003 2006 2013",
    kinds.FAILURE_KIND_LOCKED: "1205 1213 3572",
    kinds.FAILURE_KIND_BUSY: "1040 1203 1226",
    kinds.FAILURE_KIND_INTERRUPTED: "1317 1412 1927",
}
_KINDS = {int(number): kind for kind, numbers in _NUMBERS.items() for number in numbers.split()}


def failure(error: pymysql.MySQLError, limits: Limits, *, connecting: bool = False) -> ActionFailed:
    number, message = error.args if len(error.args) == 2 else (0, str(error))
    if number in _TIMEOUTS:
        return too_slow(limits, str(number))
    if number == _NO_SUCH_TABLE:
        message += "\nHint: On most servers, the case of a table's name matters."
    kind = _KINDS.get(number, kinds.FAILURE_KIND_OTHER)
    if connecting and kind != kinds.FAILURE_KIND_BUSY:
        kind = kinds.FAILURE_KIND_UNREACHABLE
    return ActionFailed(kind, message or "The connection was closed.", str(number))
