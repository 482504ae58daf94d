/**
 * What the user's Python runs. It loads their file, says which reward functions it has, and then answers each line of
 * JSON with another. It needs only the standard library.
 */
export const BRIDGE = String.raw`
import asyncio, importlib.util, inspect, json, math, os, queue, signal, sys, threading, time, traceback, types

shown, wanted = sys.argv[1:]
path = os.path.abspath(shown)
folder = os.path.dirname(path)

# The pipes are ours alone. Whatever the user's code prints goes to stderr.
requests, answers = open(os.dup(0), encoding="utf-8"), open(os.dup(1), "w", encoding="utf-8")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
# At Ctrl-C the lab finishes its step, and needs us for that.
signal.signal(signal.SIGINT, signal.SIG_IGN)
loop = asyncio.new_event_loop()
asyncio.set_event_loop(loop)
lines = queue.Queue()


def listen():
    for line in requests:
        lines.put(line)
    # The lab has gone. A function that hangs must not outlive it.
    lines.put(None)
    time.sleep(2)
    os._exit(0)


def answer(work, *given):
    try:
        said = {"result": work(*given)}
    except BaseException as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [(f.filename[len(folder) + 1 :], f.lineno) for f in frames if f.filename.startswith(folder + os.sep)]
        places = [f"{os.path.join(os.path.dirname(shown), name)}:{line}" for name, line in own if "site-packages" not in name]
        place = f" (at {places[-1]})" if places else ""
        said = {"fault": f"threw {type(error).__name__}: {str(error).rstrip('.')}{place}"}
    print(json.dumps(said), file=answers, flush=True)


def parameters(function):
    try:
        return inspect.signature(function).parameters
    except (TypeError, ValueError):
        return {}


def takes_any(function):
    return any(p.kind is p.VAR_KEYWORD for p in parameters(function).values())


def load():
    global module
    sys.argv = [shown]
    sys.path.insert(0, folder)
    spec = importlib.util.spec_from_file_location(os.path.splitext(os.path.basename(path))[0], path)
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(spec.name, module)
    spec.loader.exec_module(module)
    functions = {name: f for name, f in vars(module).items() if callable(f) and not inspect.isclass(f)}
    if wanted in functions:
        return [wanted]
    reads_replies = lambda f: {"completions", "completion_ids"} & set(parameters(f))
    return [name for name, f in functions.items() if name[0] != "_" and reads_replies(f) and takes_any(f)]


def plain(value):
    """A finite number or None as it is, and anything else as its text."""
    try:
        return None if value is None else float(value) if math.isfinite(value) else str(value)
    except (TypeError, ValueError):
        return repr(value)


def pay(name, step, keywords):
    function = getattr(module, name)
    ignore = lambda *_, **__: None
    keywords.update(trainer_state=types.SimpleNamespace(global_step=step), log_metric=ignore, log_extra=ignore)
    paid = function(**{key: value for key, value in keywords.items() if takes_any(function) or key in parameters(function)})
    if inspect.isawaitable(paid):
        paid = loop.run_until_complete(paid)
    return [plain(value) for value in paid] if hasattr(paid, "__iter__") and not isinstance(paid, (str, dict)) else repr(paid)


threading.Thread(target=listen, daemon=True).start()
answer(load)
for line in iter(lines.get, None):
    answer(pay, *json.loads(line))
`;
