games: [debt, low]
extras: [advisor]
