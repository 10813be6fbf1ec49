// Where the browser keeps the server's token. The study's page needs to know, to remove it.

export const TOKEN_KEY = "elsewise.token";
