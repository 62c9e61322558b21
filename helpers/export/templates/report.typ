// A pandoc template. The cover's words arrive as plain strings, so none is read as markup.
#let cover = json(bytes(sys.inputs.report))
#let chinese = cover.fonts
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
// A chapter starts a new page, unless that would leave most of this one empty.
#show heading.where(level: 1): it => {
  let room = if it.body == [References] { 3cm } else { 13cm }
  block(breakable: false, height: room, above: 0.6em, below: 0pt)
  v(-room)
  it
}
// The last character of a Chinese title takes the two before it along to a new line.
#let balanced(words) = {
  let letters = words.clusters()
  if letters.len() < 6 or words.match(regex("\\p{Han}$$")) == none { return words }
  letters.slice(0, -3).join() + box(letters.slice(-3).join())
}
#show heading: it => {
  show regex("\\p{Han}{3}$$"): box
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
#show <input>: it => together(9cm, it.body, ..tint)
#show <source>: it => {
  show raw.where(block: true): code => together(12cm, code, stroke: (left: 1.5pt + accent), ..tint)
  block(width: 100%, {
    set par(spacing: 0pt)
    set block(spacing: 0pt)
    it.body
  })
}
#show <keep-with-next>: it => block(sticky: true, it.body)
#show <centred>: it => block(width: 100%, align(center, it.body))
#show <equation>: it => block(width: 100%, breakable: false, align(center, it.body))
// A long formula shrinks until it clears its number.
#show math.equation.where(block: true): it => layout(size => {
  let (width, room) = (measure(it).width, size.width - 2.4cm)
  if width <= room { it } else { scale(room / width * 100%, reflow: true, box(width: width, it)) }
})
#show <equation-number>: it => place(right + horizon, it.body)
#show <printed>: it => together(3cm, it.body, inset: (x: 5pt))
#show <figure>: it => block(width: 100%, breakable: false, align(center, it.body))
#show <solution>: it => together(7cm, inset: (left: 8pt), stroke: (left: 0.7pt + gray), {
  block(sticky: true, below: 0.5em, text(size: 9pt, style: "italic")[#cover.words.solution])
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
#show figure.caption: it => block(sticky: true, width: 92%, {
  set par(justify: false)
  text(size: 9.5pt, it.body)
})
#show figure.where(kind: table): it => together(9cm, align(center, {
  it.caption
  block(above: 0.7em, it.body)
}))
#show figure.where(kind: image): it => block(width: 100%, breakable: false, above: 1.4em, below: 1.4em, align(center, {
  it.body
  v(0.6em, weak: true)
  block(width: 92%, par(justify: false, text(size: 9.5pt, it.caption.body)))
}))

#page(margin: 3cm, background: place(left, rect(width: 1.1cm, height: 100%, fill: accent)), {
  set par(justify: false)
  set text(size: 13pt, hyphenate: false)
  v(2fr)
  cover.course
  line(length: 100%, stroke: 1.5pt + accent)
  v(0.6cm)
  par(text(size: 30pt, weight: "bold", fill: accent, balanced(cover.title)))
  par(text(size: 17pt, cover.subtitle))
  v(2cm)
  for entry in (cover.author, cover.student_id) { if entry != "" { par(entry) } }
  if cover.author == "" {
    context for chapter in query(heading.where(level: 1, numbering: "1.1")) {
      block(above: 0.8em, text(fill: luma(30%), chapter.body))
    }
  }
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
  show outline.entry.where(level: 1): set block(above: 1.3em)
  show outline.entry.where(level: 1): set text(weight: "bold")
  set par(justify: false, leading: 0.75em)
  heading(numbering: none, outlined: false, bookmarked: true, cover.words.contents)
  set text(size: 10pt)
  let entries = outline(title: none, depth: 2, indent: 1.2em)
  context if query(heading.where(level: 2)).len() > 40 {
    columns(2, gutter: 1cm, entries)
  } else { entries }
}
#pagebreak(weak: true)
#counter(heading).update(cover.before)

$body$
