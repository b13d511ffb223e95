"""Every header that `ingest` knows. Letter case, spaces and punctuation do not count."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    fields: Mapping[str, str]  # each field's other names; where a file has two of them, ingest asks
    required: tuple[str, ...]  # `a|b` is either
    signs: str = ""  # without its name or --as, a file needs one of these fields to be taken for it
    file_words: str = ""  # or one of these words in its name
    keeps_others: bool = True  # its other columns become attributes and values


@dataclass(frozen=True)
class Vendor:
    marks: str  # any of these headers shows that a file is this vendor's
    fields: Mapping[str, str]  # `A, B` is A, else B; `A + B` is their sum
    misleading: str = ""


_MACHINE = (
    "machine id, machine no, machine number, asset, asset id, asset no, asset number, asset tag, assetnum, "
    "equipment, equipment id, equipment no, equipment number"
)
_PART = "part no, part number, part id, part code, pn, item number, item code"
_PROCESS = "processes, manufacturing process"

# In the order in which a file is tried against them.
TABLES = {
    "readings": Table(
        {
            "machine": _MACHINE,
            "date": "timestamp, datetime, reading date",
            "signal": "sensor, meter, metername, tag, measuring point",
            "value": "reading, measurement",
        },
        required=("machine", "date", "signal", "value"),
        keeps_others=False,
    ),
    "work_orders": Table(
        {
            "work_order": "wo, wo id, wo no, wo number, work order id, work order no, work order number",
            "site": "",
            "machine": _MACHINE,
            "date": "date reported, report date, date created, created, timestamp, datetime",
            "failure": "failure code, failure mode, fault, fault code",
            "cause": "root cause, failure cause",
            "description": "problem, problem description, symptom, short text, original short text, "
            "wo description",
            "remedy": "action, action taken, corrective action, resolution, remedy code",
            "type": "wo type, work order type, pm type, preventive",
            "status": "wo status, work order status",
            "part": f"{_PART}, part replaced, spare part",
            "downtime_hours": "downtime hrs, downtime h, downtime min, downtime mins, downtime minutes",
            "cost": "total cost, actual cost",
        },
        required=("machine", "date", "failure|cause|description"),
        keeps_others=False,
    ),
    "failure_report": Table(  # Maximo's: a row for each PROBLEM, CAUSE and REMEDY of a work order
        {"work_order": "wonum", "site": "siteid, site", "type": "", "code": "failurecode"},
        required=("work_order", "type", "code"),
        keeps_others=False,
    ),
    "parts": Table(
        {
            "part": _PART,
            "name": "description, part name, part description, item name",
            "product": "products",
            "assembly": "subassembly, parent assembly",
            "process": _PROCESS,
            "material": "materials, material name",
            "requires": "requirements",
        },
        required=("part",),
        signs="name, product, assembly, process, material, requires",
        file_words="part, bom",
    ),
    "materials": Table(
        {
            "material": "material name, grade, name",
            "condition": "temper, heat treatment",
            "family": "category, material family, material class",
            "aliases": "alias",
            "process": _PROCESS,
        },
        required=("material",),
        signs="condition, family, aliases",  # or a known property
        file_words="material",
    ),
    "machines": Table(
        {
            "machine": _MACHINE,
            "name": "description, machine name, asset name, equipment name",
            "parent": "parent asset, parent machine, superord. equipment",
            "retired": "retired on, decommissioned, scrap date, disposal date",
        },
        required=("machine",),
        signs="name, parent, retired",
        file_words="machine, asset, equipment",
    ),
    "failures": Table(
        {
            "failure": "failure code, failure mode, fault code, problem code, code",
            "name": "description, failure name, code description",
            "remedy": "recommended action",
            "ignore": "",
        },
        required=("failure",),
        signs="name, remedy, ignore",
        file_words="code",
    ),
}

# Work-order exports.
VENDORS = {
    "SAP PM": Vendor(
        marks="Notification, Functional Loc., Notif.date, Bas. start date, Malfunct. start, Notifictn type",
        fields={
            "work_order": "Notification, Order",
            "machine": "Equipment, Functional Loc., Functional Location",
            "date": "Malfunct. start, Malfunction Start, Notif.date, Notification Date, "
            "Bas. start date, Basic start date, Bsc start date",
            "failure": "Damage Code, Prob. code text",
            "cause": "Cause code, Cause code text",
            "remedy": "Activity text",
            "description": "Description",
            "type": "Order Type, Notifictn type, Notification type",
            "status": "System status",
            "downtime_hours": "Breakdown dur., Breakdown duration",
            "cost": "Total act.costs, Total actual costs",
        },
    ),
    "IBM Maximo": Vendor(
        marks="WONUM, ASSETNUM, SITEID, PROBLEMCODE, Failure Class",
        fields={
            "work_order": "WONUM, Work Order",
            "site": "SITEID",
            "machine": "ASSETNUM, Asset",
            "date": "FAILDATE, REPORTDATE, Reported Date",
            "failure": "PROBLEMCODE",
            "type": "WORKTYPE",
            "downtime_hours": "DOWNTIME",
            "cost": "ACTLABCOST + ACTMATCOST",
        },
        misleading="FAILURECODE",  # the class of failures that the asset can have
    ),
    "ERPNext": Vendor(
        marks="Error Description, Actions performed, Repair Status",
        fields={
            "work_order": "ID",
            "machine": "Asset",
            "date": "Failure Date",
            "remedy": "Actions performed",
            "description": "Error Description",
            "status": "Repair Status",
            "downtime_hours": "Downtime",
            "cost": "Repair Cost",
        },
    ),
    "Odoo": Vendor(
        marks="Subjects, Maintenance Team",
        fields={
            "work_order": "ID",
            "machine": "Equipment",
            "date": "Request Date",
            "description": "Subjects, Description",
            "type": "Maintenance Type",
            "status": "Stage",
            "downtime_hours": "Duration",
        },
    ),
}

# These describe a line of a parts list, not the part, and differ from one product to the next.
LINE_COLUMNS = "qty, quantity, level, item, item no, line no, pos, position, find no"
