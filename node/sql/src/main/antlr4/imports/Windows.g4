// The rules of windows and of ordered aggregates. Sql.g4 imports them, and explains the notation.
grammar Windows;

withinGroup: 'WITHIN' 'GROUP' '(' 'ORDER' 'BY' orderItem ')';

over
  : (from='FROM' ('FIRST' | last='LAST'))? (nulls=('RESPECT' | 'IGNORE') 'NULLS')?
    'OVER' (identifier | window)
  ;

namedWindow: identifier 'AS' window;

window: '(' identifier? ('PARTITION' 'BY' expression (',' expression)*)? orderBy? frame? ')';

frame
  : ('ROWS' | range='RANGE' | 'GROUPS' {refuse("GROUPS frames");})
    (frameBound | 'BETWEEN' frameBound 'AND' frameBound)
    ('EXCLUDE' {refuse("EXCLUDE in a frame");})?
  ;

frameBound
  : current='CURRENT' 'ROW'
  | ('UNBOUNDED' | operand) ('PRECEDING' | following='FOLLOWING')
  ;

// Keywords of windows and groups that are not reserved.
windowWord
  : 'CURRENT' | 'EXCLUDE' | 'FIRST' | 'FOLLOWING' | 'GROUPING' | 'GROUPS' | 'LAST' | 'NULLS'
  | 'PRECEDING' | 'RANGE' | 'RESPECT' | 'ROLLUP' | 'SETS' | 'UNBOUNDED' | 'WITHIN'
  ;
