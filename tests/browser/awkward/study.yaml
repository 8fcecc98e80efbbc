title: 'A $title$ & <b>"study"</b>'
