project:
  type: default
  render: []

lang: en
format:
  html:
    template: frame.html
    theme: none
    minimal: true
    html-math-method: mathml
    html-table-processing: none
    highlight-style: none
