// A pandoc template. The cover's words arrive as plain strings, so none is read as markup.
#let cover = sys.inputs
#let chinese = json(bytes(cover.fonts))
#let accent = rgb("#0b4f7c")
#let horizontalrule = line(length: 100%, stroke: 0.5pt + gray)
#let divider() = horizontalrule

#set document(title: cover.title, author: if cover.author == "" { () } else { cover.author })
#set page(paper: "a4", margin: (x: 2.1cm, top: 2.5cm, bottom: 2.4cm))
#set text(font: ("Libertinus Serif", "DejaVu Sans", ..chinese), size: 11pt, lang: "en", region: "gb")
#set text(cjk-latin-spacing: none)
#set par(justify: true, leading: 0.62em, spacing: 1.1em)
#show link: set text(fill: accent)

#set heading(numbering: "1.1")
#show heading: set text(fill: accent, hyphenate: false)
#show heading: set par(justify: false)
#show heading.where(level: 1): set text(size: 21pt)
#show heading.where(level: 1): set block(above: 1.6em, below: 0.9em)
#show heading.where(level: 2): set block(above: 1.5em, below: 0.8em)
#show heading.where(level: 1): it => {
  if it.body != [References] { pagebreak(weak: true) }
  it
}

#show raw: set text(font: ("DejaVu Sans Mono", ..chinese))
#show raw.where(block: true): set text(size: 7.5pt)
#show raw.where(block: true): set par(justify: false, leading: 0.58em)
// A word that is longer than a line may break anywhere, so that nothing is clipped.
#let breakable(word) = word.text.clusters().map(box).join()
#show regex("[!-~]{60,}"): breakable

// Short blocks stay in one piece. Long ones may break, or they would leave a hole in the page.
#let together(limit, body, ..style) = layout(size => block(
  width: 100%,
  breakable: measure(body, width: size.width).height > limit,
  ..style,
  body,
))
#let tint = (fill: rgb("#f4f6f8"), inset: 5pt)
#show <input>: it => together(4cm, it.body, ..tint)
#show <source>: it => {
  show raw.where(block: true): code => together(7cm, code, stroke: (left: 1.5pt + accent), ..tint)
  it.body
}
#show <exercise>: set block(sticky: true)
#show <printed>: it => together(3cm, it.body, inset: (x: 5pt))
#show <figure>: it => block(width: 100%, breakable: false, align(center, it.body))
#show <solution>: it => together(7cm, inset: (left: 8pt), stroke: (left: 0.7pt + gray), {
  block(sticky: true, below: 0.5em, text(size: 9pt, style: "italic")[Solution])
  it.body
})

#set table(stroke: none, inset: (x: 4.5pt, y: 3pt))
#set table.hline(stroke: 0.4pt)
#show table: set text(size: 9.3pt, hyphenate: false, number-width: "tabular")
#show table: set par(justify: false)
#show table: it => {
  show regex("[!-~]{25,}"): breakable
  block(stroke: (y: 0.7pt), inset: (y: 1pt), it)
}
#show table.cell: it => if it.align == auto { align(left, it) } else { it }
#show table.cell.where(y: 0): set text(weight: "bold")
#show figure.where(kind: table): set block(breakable: true)
#show figure.where(kind: table): it => together(7.5cm, it.body)

#page(margin: 3cm, {
  set par(justify: false)
  set text(size: 13pt, hyphenate: false)
  v(2fr)
  cover.course
  line(length: 100%, stroke: 1.5pt + accent)
  v(0.6cm)
  par(text(size: 30pt, weight: "bold", fill: accent, cover.title))
  par(text(size: 17pt, cover.subtitle))
  v(2cm)
  for entry in (cover.author, cover.student_id) { if entry != "" { par(entry) } }
  v(3fr)
  cover.date
})

#set page(
  numbering: "1",
  header: context {
    let chapters = query(heading.where(level: 1))
    let before = chapters.filter(chapter => chapter.location().page() <= here().page())
    if before != () and before.last().location().page() < here().page() {
      align(right, text(size: 9pt, fill: luma(35%), style: "italic", before.last().body))
    }
  },
)
#{
  show outline.entry.where(level: 1): set block(above: 1.1em)
  show outline.entry.where(level: 1): set text(weight: "bold")
  set par(justify: false)
  heading(numbering: none, outlined: false, bookmarked: true)[Contents]
  set text(size: 10.5pt)
  outline(title: none, depth: 2, indent: 1.2em)
}
#pagebreak(weak: true)

$body$
