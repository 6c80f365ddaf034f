site_name: neurocores
site_description: Small neural networks as HDL cores, bit-exact against their golden models
site_dir: build/site

theme:
  name: material
  font: false
  features: [navigation.tabs, navigation.sections, content.code.copy]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - tables
  - toc:
      permalink: true
      toc_depth: 3
  - pymdownx.superfences:
      custom_fences:
        - name: mermaid
          class: mermaid
          format: !!python/name:pymdownx.superfences.fence_code_format

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [models, tb, scripts]
          options:
            docstring_style: numpy
            heading_level: 3
            members_order: source
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_source: false
            filters: ["!^_"]

nav:
  - Home:
      - index.md
      - Set-up: setup.md
  - Verifying:
      - Verify your own design: kit.md
      - Simulating and debugging: debugging.md
      - The regression: regression.md
      - Replaying vectors: vectors.md
      - Sign-off:
          - Overview: signoff.md
          - Test plan: signoff/plan.md
          - Code coverage: signoff/coverage.md
          - Mutation: signoff/mutation.md
          - Formal: signoff/formal.md
          - Gate level: signoff/gates.md
          - Soak: signoff/soak.md
  - Deploying:
      - Tutorial: tutorial.md
      - Tables: tables.md
      - Training: train.md
      - Choosing a core: compare.md
      - Importing from ONNX: import.md
      - Verifying a model: verify.md
      - Size and speed of a model: synth.md
      - Exporting: export.md
      - Raw values: raw.md
      - On a board: board.md
      - Learning on the chip: learning.md
      - With a CPU or a DMA: cpu.md
  - Cores:
      - The common interface: interface.md
      - nc_lvq: lvq.md
      - nc_art1: art1.md
      - nc_mlp: mlp.md
      - nc_elm: elm.md
      - nc_bnn: bnn.md
      - nc_resnn: resnn.md
      - Blocks of nc_resnn: resnn-blocks.md
      - Networks for nc_resnn: resnn-training.md
      - Speed and area: speed.md
      - Reproducing the papers: reproduce.md
  - Reference:
      - Python API: api.md
      - Estimators: estimators.md
      - Model file: model-file.md
      - Architecture: architecture.md
      - Adding a core: adding-a-core.md
