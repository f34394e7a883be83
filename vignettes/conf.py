"""The manual as a site: python -m sphinx -W vignettes build/manual

The pages are plain reStructuredText, so that they read in the repository too. What only Sphinx
needs is derived here: the navigation from index.rst's links, and a page for each public name.
"""

import inspect
import re
from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.transforms import SphinxTransform

import bayesnb
import bayesnb.sklearn

project = "bayesnb"
release = bayesnb.__version__
extensions = ["sphinx.ext.autodoc", "numpydoc", "myst_nb"]
default_role = "code"
templates_path = ["theme"]

autodoc_typehints = "none"
numpydoc_show_class_members = False
nb_execution_mode = "off"

html_title = f"bayesnb {release}"
html_theme = "pydata_sphinx_theme"
html_theme_options = {
    "navbar_center": [],
    "footer_start": [],
    "secondary_sidebar_items": ["page-toc"],
}
html_sidebars = {"**": ["contents"]}
html_static_path = ["theme"]
html_css_files = ["manual.css"]
html_copy_source = False

FOLDER = Path(__file__).parent
PAGE = re.compile(r"<([\w-]+)\.(?:rst|ipynb)>`_")
MODULES = (bayesnb, bayesnb.families, bayesnb.r, bayesnb.datasets, bayesnb.sklearn)
PUBLIC = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in MODULES
    for name in module.__all__
    if not inspect.ismodule(getattr(module, name))
}


def page_of(name):
    # Some file systems cannot tell roc from Roc, or naiveBayes from NaiveBayes.
    return f"reference/{name}{'_' * name.rpartition('.')[2][0].isupper()}"


def directive(name):
    if not inspect.isclass(found := PUBLIC[name]):
        return f".. autofunction:: {name}"
    is_result = issubclass(found, bayesnb.core.immutable.Immutable)
    # Users are handed results; they never construct one.
    head = f".. autoclass:: {name}{'()' * is_result}"
    if name.startswith("bayesnb.families"):
        own = found is bayesnb.families.Parametric
        return head + "\n   :members: parameters, log_density" * own
    if issubclass(found, bayesnb.Fit) and found is not bayesnb.Fit:
        more = "\n   :inherited-members: Fit\n\n   It also has every member of `Fit`."
        return f"{head}\n   :members:{more}"
    # scikit-learn adds methods to its estimators, whose docstrings refer to its own manual.
    added = ", ".join(x for x in dir(found) if re.fullmatch(r"set_\w+_request", x))
    return f"{head}\n   :members:" + f"\n   :exclude-members: {added}" * bool(added)


def write_reference(app):
    (FOLDER / "reference").mkdir(exist_ok=True)
    for stale in (FOLDER / "reference").glob("*.rst"):
        stale.unlink()
    for name in PUBLIC:
        title = name.removeprefix("bayesnb.")
        text = f"{title}\n{'=' * len(title)}\n\n{directive(name)}\n"
        (FOLDER / f"{page_of(name)}.rst").write_text(text, encoding="utf-8")


def toctree(pages, caption=""):
    head = "\n\n.. toctree::\n   :hidden:\n" + f"   :caption: {caption}\n" * bool(caption)
    return head + "".join(f"\n   {page}" for page in pages) + "\n"


def add_navigation(app, page, source):
    if page == "api":
        source[0] += toctree(map(page_of, sorted(PUBLIC, key=lambda x: (x.count("."), x.lower()))))
    if page == "index":
        _, *sections = re.split(r"^(.+)\n-+$", source[0], flags=re.MULTILINE)
        for title, text in zip(sections[::2], sections[1::2], strict=True):
            source[0] += toctree(PAGE.findall(text), title)


class Links(SphinxTransform):
    """A link to a page's file leads to that page, and a public name in code to its own."""

    default_priority = 500

    def apply(self):
        for link in list(self.document.findall(nodes.reference)):
            if found := re.fullmatch(r"([\w-]+)\.(?:rst|ipynb)", link.get("refuri", "")):
                link.replace_self(self.link(found[1], nodes.inline("", "", *link.children)))
        for code in list(self.document.findall(nodes.literal)):
            name = "bayesnb." + re.sub(r"^(?:nb|bayesnb)\.|\(.*\)$", "", code.astext())
            is_free = not isinstance(code.parent, nodes.title | nodes.reference)
            if name in PUBLIC and is_free and page_of(name) != self.env.docname:
                code.replace_self(self.link(page_of(name), code.deepcopy()))

    def link(self, page, text):
        options = {"refdomain": "std", "reftype": "doc", "refexplicit": True, "refwarn": True}
        link = addnodes.pending_xref("", text, reftarget=f"/{page}", **options)
        link["refdoc"] = self.env.docname
        return link


def setup(app):
    app.connect("builder-inited", write_reference)
    app.connect("source-read", add_navigation)
    app.add_transform(Links)
