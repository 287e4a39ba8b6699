// The rules of accounts and their privileges. Sql.g4 imports them, and explains the notation.
// SET PASSWORD without FOR parses as the assignment of a variable.
grammar Accounts;

accountStatement
  : (create='CREATE' 'USER' ifNotExists? | 'ALTER' 'USER' ifExists?)
    identifiedAccount (',' identifiedAccount)* accountOption*                         # defineUsers
  | 'RENAME' 'USER' accountName 'TO' accountName (',' accountName 'TO' accountName)*  # renameUsers
  | 'DROP' 'USER' ifExists? accountNames                                              # dropUsers
  | 'SET' 'PASSWORD'
    ( 'FOR' accountName '=' STRING
    | ('FOR' accountName)? 'TO' {refuse("random passwords");}
    )                                                                                 # setPassword
  | 'GRANT' privileges ('ON' grantLevel | 'TO' {refuse("roles");}) 'TO' accountNames
    ('WITH' option='GRANT' 'OPTION')?                                                 # grantPrivileges
  | 'REVOKE' ifExists? privileges ('ON' grantLevel)? 'FROM' accountNames
    (ignore='IGNORE' 'UNKNOWN' 'USER')?                                               # revokePrivileges
  | 'SHOW' 'GRANTS' ('FOR' accountName)?                                              # showGrants
  | 'SHOW' 'CREATE' 'USER' accountName                                                # showCreateUser
  | 'SHOW' 'PRIVILEGES'                                                               # showPrivileges
  | 'FLUSH' 'PRIVILEGES'                                                              # flushPrivileges
  ;

accountName
  : 'CURRENT_USER' ('(' ')')?
  | loggedIn='USER' '(' ')'
  | user=nameOrString host=USER_VARIABLE?
  ;

accountNames: accountName (',' accountName)*;

identifiedAccount
  : accountName
    ( identified='IDENTIFIED' ('WITH' plugin=nameOrString)?
      ('BY' (password=STRING | IDENTIFIER 'PASSWORD' {refuse("random passwords");}) | 'AS' hash=STRING)?
      ('REPLACE' {refuse("REPLACE of a password");})?
    )?
  ;

accountOption
  : 'REQUIRE' transport=identifier (STRING {refuse("client certificates");})?
  | 'ACCOUNT' (lock='LOCK' | unlock='UNLOCK')
  | 'COMMENT' comment=STRING
  | policy='PASSWORD' (IDENTIFIER | INTEGER | 'DEFAULT' | 'INTERVAL' | 'REQUIRE' 'CURRENT')+
  | 'WITH' {refuse("resource limits of accounts");}
  | 'DEFAULT' IDENTIFIER {refuse("roles");}
  ;

privileges: privilege (',' privilege)*;

privilege
  : ( identifier | 'ALL' | 'ALTER' | 'CREATE' | 'DATABASES' | 'DELETE' | 'DROP' | 'INDEX' | 'INSERT'
    | 'LOCK' | 'REFERENCES' | 'SELECT' | 'SHOW' | 'UPDATE'
    )+ ('(' {refuse("privileges on columns");})?
  | STRING {refuse("roles");}
  ;

grantLevel
  : 'TABLE'? ('*' ('.' global='*')? | database=identifier '.' '*' | tableName)
  | procedure='PROCEDURE' tableName
  | 'FUNCTION' tableName {refuse("privileges on a single function");}
  ;

// Keywords of these rules that are not reserved.
accountWord
  : 'ACCOUNT' | 'GRANT' | 'GRANTS' | 'IDENTIFIED' | 'PASSWORD' | 'PRIVILEGES' | 'REQUIRE' | 'REVOKE'
  | 'USER'
  ;
