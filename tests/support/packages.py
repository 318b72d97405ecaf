"""A tiny package for a repo to depend on: as a wheel, or laid out as an installer leaves it."""

import shutil
import zipfile

import yaml

LOUD = """
    nodes: {q: {type: input, text: hello}, loud: {type: python, call: "loud.py:loud"}, out: {type: output}}
    edges: [q -> loud -> out]
"""


def _files(name, version, *headers):
    module = name.lower().replace("-", "_").replace(".", "_")
    info = f"{module}-{version}.dist-info"
    files = {
        f"{module}.py": f"def shout(text):\n    return text.upper() + ' {version}'\n",
        f"{info}/METADATA": "\n".join(("Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}", *headers, "")),
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    return module, files | {f"{info}/RECORD": "".join(f"{path},,\n" for path in (*files, f"{info}/RECORD"))}


def lay_out(site, name="tiny-shout", version="1.0", *headers):
    """In place of any other version."""
    remove(site, name)
    for path, text in _files(name, version, *headers)[1].items():
        (site / path).parent.mkdir(parents=True, exist_ok=True)
        (site / path).write_text(text)


def remove(site, name="tiny-shout"):
    module, _ = _files(name, "0")
    (site / f"{module}.py").unlink(missing_ok=True)
    for info in site.glob(f"{module}-*.dist-info"):
        shutil.rmtree(info)


def build_wheel(folder, name="tiny-shout", version="1.0"):
    module, files = _files(name, version)
    with zipfile.ZipFile(path := folder / f"{module}-{version}-py3-none-any.whl", "w") as wheel:
        for inside, text in files.items():
            wheel.writestr(inside, text)
    return path


def declare(project, *requirements):
    file = project.root / "cronograph.yaml"
    settings = yaml.safe_load(file.read_text()) if file.exists() else {}
    project.write("cronograph.yaml", settings | {"dependencies": list(requirements)})


def write_loud(project):
    """The workflow `loud`, which imports the package, and its test."""
    project.workflow(LOUD, "loud")
    project.write("workflows/loud.py", "from tiny_shout import shout\n\ndef loud(value):\n    return shout(value)\n")
    project.write("workflows/loud.tests.yaml", "[{name: it shouts, expect: {answer: {contains: HELLO}}}]")


def needs_a_package(project, folder):
    write_loud(project)
    declare(project, f"tiny-shout @ {build_wheel(folder).as_uri()} ; python_version >= '3'")
