# `make site` renders executed copies of the notebooks with these settings (website/build.py).
project:
  type: website
  resources: [katex]

website:
  title: cs_literate
  favicon: favicon.svg
  page-navigation: true
  bread-crumbs: false
  search:
    location: sidebar
    type: overlay
  sidebar:
    style: docked
    collapse-level: 2
    # A section is a folder of nbs/. A chapter's number is the one in its file name, and places it.
    # Pages with no number are listed in reading order.
    contents:
      - {text: Start here, href: index.ipynb}
      - {section: Theory, contents: ["theory/*"]}
      - {section: The paper's estimators, contents: ["paper/*"]}
      - {section: Models, contents: ["models/*"]}
      - {section: Operators, contents: ["operators/*"]}
      - {section: Inference, contents: ["inference/*"]}
      - {section: Limits, contents: ["limits/*"]}
      - section: Plots and explorers
        contents:
          - explorers/display.ipynb
          - explorers/plots.ipynb
          - explorers/convex.ipynb
          - explorers/explorer.ipynb
          - explorers/sketches.ipynb
          - explorers/laboratory.ipynb
          - explorers/darkroom.ipynb
          - explorers/replay.ipynb
          - explorers/atlas.ipynb
          - explorers/widgets.ipynb
      - section: Guides
        contents:
          - guides/demo.ipynb
          - guides/your_signal.ipynb
          - guides/your_image.ipynb
          - guides/case_study.ipynb
          - guides/concordance.ipynb
          - guides/errata.ipynb
          - guides/api.ipynb
          - guides/notation.ipynb
          - guides/benchmarks.ipynb
          - guides/references.ipynb
          - guides/package.ipynb
      - section: Utilities
        contents:
          - utils/checks.ipynb
          - utils/compiled.ipynb
          - utils/spaces.ipynb
          - utils/archive.ipynb
          - utils/checkpoints.ipynb
          - utils/style.ipynb

format:
  html:
    theme: [cosmo, theme.scss]
    highlight-style: a11y
    toc: true
    toc-depth: 2
    number-depth: 1 # theorems carry the chapter's number; headings carry none
    code-overflow: scroll
    html-math-method: {method: katex, url: /katex/}
    grid: {sidebar-width: 290px, body-width: 820px, margin-width: 220px}
