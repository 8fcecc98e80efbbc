title: Pages alone
