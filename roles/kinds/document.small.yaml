shared:
  most: {background: 0}

writer:
  tasks:
    outline: Outline a text on the brief. Give a title, and for each section a heading and its point in one sentence.
    sections: Write section {{ guidance | join(", ") }} of the outline, as one short paragraph.
