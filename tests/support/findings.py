"""What a scripted reviewer raises against a file."""


def finding(target, problem, old=None, new=None, **fields):
    patch = {"old": old, "new": new} if old else None
    return {"target": target, "check": "team.gap", "problem": problem, "patch": patch, **fields}


def by_id(result, *names):
    return {o["id"]: tuple(o[name] for name in names) for o in result["objections"]}
