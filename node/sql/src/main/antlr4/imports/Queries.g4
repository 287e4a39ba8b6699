// The rules of SELECT. Sql.g4 imports them, and explains the notation.
grammar Queries;

queryExpression
  : query
  | '(' queryExpression ')' orderBy? limit? queryEnding?
  ;

query
  : 'SELECT' selectOption* selectItem (',' selectItem)*
    ('INTO' {refuse("SELECT ... INTO");})?
    ('FROM' ('DUAL' | relation))?
    ('WHERE' where=expression)?
    ('GROUP' 'BY' groupKeys+=expression (',' groupKeys+=expression)* ('WITH' {refuse("ROLLUP");})?)?
    ('HAVING' having=expression)?
    ('WINDOW' {refuse("window functions");})?
    orderBy? limit? queryEnding?
  | 'WITH' {refuse("common table expressions");}
  ;

queryEnding
  : ('UNION' | 'INTERSECT' | 'EXCEPT') {refuse("UNION, INTERSECT and EXCEPT");}
  | ('FOR' | 'LOCK') {refuse("locking reads");}
  | 'INTO' {refuse("SELECT ... INTO");}
  ;

selectOption
  : distinct=('DISTINCT' | 'DISTINCTROW')
  | 'ALL' | 'HIGH_PRIORITY' | 'STRAIGHT_JOIN' | 'SQL_SMALL_RESULT' | 'SQL_BIG_RESULT'
  | 'SQL_BUFFER_RESULT' | 'SQL_NO_CACHE'
  | 'SQL_CALC_FOUND_ROWS' {refuse("SQL_CALC_FOUND_ROWS");}
  ;

selectItem
  : (identifier '.' (identifier '.')?)? '*'
  | expression ('AS'? alias=nameOrString)?
  ;

relation
  : ( tableName partitionSelection? ('AS'? alias=identifier)?
    | '(' queryExpression ')' ('AS'? alias=identifier ('(' columns+=identifier (',' columns+=identifier)* ')')?)?
    | '(' relation ')'
    )
    ( (',' | 'JOIN' | 'INNER' | 'CROSS' | 'LEFT' | 'RIGHT' | 'NATURAL' | 'STRAIGHT_JOIN') {refuse("joins");}
    | ('USE' | 'FORCE' | 'IGNORE') {refuse("index hints");}
    )?
  ;

orderBy: 'ORDER' 'BY' orderItem (',' orderItem)*;
orderItem: expression ('ASC' | descending='DESC')?;
limit
  : 'LIMIT'
    ( offset=(INTEGER | '?') ',' count=(INTEGER | '?')
    | count=(INTEGER | '?') ('OFFSET' offset=(INTEGER | '?'))?
    )
  ;

// Keywords of queries that are not reserved.
queryWord: 'LOCKED' | 'MODE' | 'NOWAIT' | 'SHARE' | 'SKIP';
